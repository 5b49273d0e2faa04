import { setFlagsFromString } from 'node:v8';

/** About the length of a cold start. Code that is still busy by then is worth optimizing. */
const UNOPTIMIZED_MS = 1500;

/**
 * Sets V8 up for a process whose first request waits for it to start. Nearly all of that code runs once, so optimizing
 * it only takes the function's one core from the compile, as does growing a new thread's heap step by step.
 */
export function favourColdStart(): void {
  setFlagsFromString('--min-semi-space-size=16 --initial-old-space-size=128 --no-turbofan');
  setTimeout(() => setFlagsFromString('--turbofan'), UNOPTIMIZED_MS).unref();
}

/** WebAssembly that `load` loads is never optimized. That suits Prism, and would not suit the Ruby VM. */
export function withoutWasmTiers(load: () => unknown): void {
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
  load();
  setFlagsFromString('--wasm-dynamic-tiering');
}

/**
 * Kept statements outlive their compile, so V8 would learn to make all such objects in the old space. There the dead
 * ones keep whole compiles alive, and each collection takes five times as long.
 */
export function allocateYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}
