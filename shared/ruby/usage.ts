/** How often this thread has needed the VM. */
export const usage = {
  /** Compiles that started it. */
  compiles: 0,
  functionCalls: 0,
  renders: 0,
  /** Files of resource types and data types that it ran. */
  types: 0,
};
