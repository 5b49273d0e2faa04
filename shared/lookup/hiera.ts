import { PuppetError, UnsupportedError } from '../errors.ts';
import type { CallSite, Context } from '../evaluation/context.ts';
import { typeLabel } from '../types/index.ts';
import { Hash } from '../values/hash.ts';
import type { Value } from '../values/value.ts';
import type { LayerKind } from './config.ts';
import { Trail } from './interpolation.ts';
import { Invocation, MODERN, type GivenValues, type Mode } from './invocation.ts';
import { LOOKUP_OPTIONS, dig, parseKey, type LookupKey } from './key.ts';
import type { Layer } from './layer.ts';
import { Layers } from './layers.ts';
import { HASH, mergeFound, mergeStrategy, type MergeStrategy } from './merge.ts';
import { LookupOptions, checkLookupOptions, convert } from './options.ts';

const LAYER_ORDER: readonly LayerKind[] = ['global', 'environment', 'module'];
const OPTIONS_KEY: LookupKey = { text: LOOKUP_OPTIONS, root: LOOKUP_OPTIONS, segments: [], moduleName: undefined };

/** One compile's Hiera: the search through the layers, as `lookup_options` directs it. */
export class Hiera {
  readonly trail = new Trail();
  readonly layers: Layers;
  /** That of the lookup whose backend is running. */
  private mode = MODERN;
  private readonly options = new Map<string | undefined, LookupOptions>();
  private readonly defaultOptions = new Map<Layer, LookupOptions>();
  private globalOptions: LookupOptions | undefined;
  /** The global layer's over the environment's. */
  private siteOptions: LookupOptions | undefined;

  constructor(context: Context) {
    this.layers = new Layers(context);
  }

  invocation(site: CallSite, given?: GivenValues): Invocation {
    return new Invocation(this, site, this.mode, given);
  }

  /** For `hiera`, `hiera_array`, `hiera_hash` and `hiera_include`. */
  hieraInvocation(site: CallSite, extraLevels: readonly string[]): Invocation {
    const mode: Mode = {
      isHieraFunction: true,
      globalOnly: this.mode.globalOnly || !this.layers.hasVersion5Environment,
      extraLevels: extraLevels.length > 0 ? extraLevels : this.mode.extraLevels,
    };
    return new Invocation(this, site, mode);
  }

  /** Runs a backend, whose own lookups are then of the same mode. */
  within<T>(invocation: Invocation, run: () => T): T {
    const outer = this.mode;
    this.mode = invocation.mode;
    try {
      return run();
    } finally {
      this.mode = outer;
    }
  }

  /** `merge` is as `lookup` takes it; `undef` leaves the choice to `lookup_options`. */
  lookup(text: string, invocation: Invocation, merge: Value): Value | undefined {
    if (text.startsWith(LOOKUP_OPTIONS) && (text === LOOKUP_OPTIONS || text[LOOKUP_OPTIONS.length] === '.')) {
      return undefined;
    }
    const key = parseKey(text);
    const options = this.optionsFor(key.moduleName, invocation).of(key);
    let value = dig(key, this.search(key, invocation, mergeStrategy(merge ?? options.merge)));
    if (value === undefined && !invocation.mode.globalOnly) value = dig(key, this.searchDefaults(key, invocation));
    if (value === undefined || options.convertTo === null) return value;
    return convert(key, value, options.convertTo, invocation.site);
  }

  private search(key: LookupKey, invocation: Invocation, strategy: MergeStrategy): Value | undefined {
    if (invocation.mode.globalOnly) return this.searchGlobal(key, invocation, strategy);
    if (strategy.kind !== 'first') {
      return mergeFound(strategy, LAYER_ORDER, (kind) => this.searchLayer(kind, key, invocation, strategy));
    }
    for (const kind of LAYER_ORDER) {
      const value = this.searchLayer(kind, key, invocation, strategy);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private searchLayer(
    kind: LayerKind,
    key: LookupKey,
    invocation: Invocation,
    strategy: MergeStrategy,
  ): Value | undefined {
    if (kind === 'global') return this.searchGlobal(key, invocation, strategy);
    const layer = kind === 'environment' ? this.layers.environment : this.layers.module(key.moduleName);
    return layer?.find(key, invocation, strategy);
  }

  private searchGlobal(key: LookupKey, invocation: Invocation, strategy: MergeStrategy): Value | undefined {
    try {
      const layer = this.layers.global;
      if (layer?.config.version === 3) return this.searchVersion3(layer, key, invocation, strategy);
      return layer?.find(key, invocation, strategy);
    } catch (error) {
      if (!(error instanceof PuppetError) || error instanceof UnsupportedError) throw error;
      const failure = new PuppetError(`Lookup of key '${key.text}' failed: ${error.detail}`, error.location);
      failure.callers.push(...error.callers);
      throw failure;
    }
  }

  private searchVersion3(layer: Layer, key: LookupKey, outer: Invocation, asked: MergeStrategy): Value | undefined {
    const mode =
      outer.mode.globalOnly || this.layers.hasVersion5Environment ? outer.mode : { ...outer.mode, globalOnly: true };
    const strategy = mode.isHieraFunction && asked.kind === 'hash' ? (layer.config.mergeBehavior ?? asked) : asked;
    const value = layer.find(key, new Invocation(this, outer.site, mode, outer.given, true), strategy);
    if (value === undefined || !mode.isHieraFunction) return value;
    if ((strategy.kind === 'hash' || strategy.kind === 'deep') && !(value instanceof Hash)) {
      throw new PuppetError(`The value must be a Hash, not ${typeLabel(value)}`);
    }
    if (key.segments.length > 0 && (strategy.kind === 'hash' || strategy.kind === 'unique')) {
      throw new PuppetError("With version 3 of hiera.yaml, only 'hiera' and 'lookup' take a dotted key");
    }
    return value;
  }

  /** A module's `default_hierarchy` has its own `lookup_options`, and heeds no other choice of merge. */
  private searchDefaults(key: LookupKey, invocation: Invocation): Value | undefined {
    const layer = this.layers.module(key.moduleName);
    if (!layer?.config.defaultHierarchy) return undefined;
    let options = this.defaultOptions.get(layer);
    if (!options) {
      const entries = layer.find(OPTIONS_KEY, this.withoutGivenValues(invocation), HASH, 'defaultHierarchy');
      this.defaultOptions.set(layer, (options = new LookupOptions(checkLookupOptions(entries, key.moduleName))));
    }
    return layer.find(key, invocation, mergeStrategy(options.of(key).merge), 'defaultHierarchy');
  }

  private withoutGivenValues({ site, mode }: Invocation): Invocation {
    return new Invocation(this, site, mode);
  }

  /** Found once for each module, with the variables and the mode of the first lookup that needs them. */
  private optionsFor(moduleName: string | undefined, invocation: Invocation): LookupOptions {
    let options = this.options.get(moduleName);
    if (!options)
      this.options.set(moduleName, (options = this.findOptions(moduleName, this.withoutGivenValues(invocation))));
    return options;
  }

  private findOptions(moduleName: string | undefined, invocation: Invocation): LookupOptions {
    if (!this.globalOptions) {
      // Set first, since the options may interpolate a lookup.
      this.globalOptions = new LookupOptions(undefined);
      this.globalOptions = new LookupOptions(checkLookupOptions(this.searchGlobal(OPTIONS_KEY, invocation, HASH)));
    }
    if (invocation.mode.globalOnly) return this.globalOptions;
    const site = (this.siteOptions ??= this.globalOptions.over(
      checkLookupOptions(this.layers.environment?.find(OPTIONS_KEY, invocation, HASH)),
    ));
    if (!this.options.has(undefined)) this.options.set(undefined, site);

    const own = this.layers.module(moduleName)?.find(OPTIONS_KEY, invocation, HASH);
    // A module whose `lookup_options` is `undef` loses the site's as well.
    return own === null ? new LookupOptions(undefined) : site.over(checkLookupOptions(own, moduleName));
  }
}
