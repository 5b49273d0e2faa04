/**
 * All the code and data that a compile can read, under absolute POSIX paths: a disk, or a code version.
 * A code version throws a PuppetError for a path that lies outside it.
 */
export interface Files {
  /** Symbolic links are followed. */
  kind(path: string): 'file' | 'directory' | undefined;
  read(path: string): Uint8Array | undefined;
  /** The names in a folder, sorted. */
  list(path: string): readonly string[] | undefined;
  /** Differs whenever what `kind`, `read` or `list` gives for the path differs. Cheap; `undefined` if absent. */
  stamp(path: string): string | undefined;
}
