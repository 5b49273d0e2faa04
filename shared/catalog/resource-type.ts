/** Takes a title apart: the pattern's groups are the values of the attributes, in order. */
export interface TitlePattern {
  /** In Ruby's syntax, with any flags inline: `(?m-ix:\A(.*)\z)`. */
  readonly pattern: string;
  readonly attributes: readonly string[];
}

/** What a compile needs to know of a resource type that is written in Ruby. Plain data, so that it can be stored. */
export interface NativeType {
  readonly name: string;
  /** Parameters and properties, with `provider` where the type has one; metaparameters are left out. */
  readonly attributes: readonly string[];
  /** Puppet's `key_attributes`. */
  readonly namevars: readonly string[];
  /** Absent if the type keeps the default, which gives the whole title to its one namevar. */
  readonly titlePatterns?: readonly TitlePattern[];
  /** Whether two resources with the same namevars are one. */
  readonly isomorphic: boolean;
}
