import pMap from 'p-map';
import type { Environment } from '../code/environment.ts';
import type { CodeStore } from '../code/version/code-store.ts';
import { decodeListing } from '../code/version/listing.ts';
import type { Pointer } from '../code/version/pointer.ts';
import { CodeTree, type FileEntry } from '../code/version/tree.ts';
import { checksum, timeChecksum, type ChecksumType } from './checksums.ts';
import { fileset, type FilesetOptions, type Member } from './fileset.ts';
import { openModules } from './modules.ts';
import { isMerged, resolveKey } from './mounts.ts';

export interface MetadataOptions extends FilesetOptions {
  readonly checksumType: ChecksumType;
  /** Whether to give a file's own mode. */
  readonly sourcePermissions: boolean;
}

/** In the form that agents read. */
export interface Metadata {
  readonly path: string;
  readonly relative_path: string | null;
  readonly links: string;
  readonly owner: number;
  readonly group: number;
  readonly mode: number;
  readonly checksum: { readonly type: ChecksumType; readonly value: string | null };
  readonly type: 'file' | 'directory' | 'link';
  readonly destination: string | null;
}

const DEFAULT_MODE = 0o644;
const LINK_MODE = 0o777;

/** What `puppet:///` sources and pluginsync see of one deployed environment. Absent results are a 404. */
export class FileServer {
  private constructor(
    private readonly store: CodeStore,
    private readonly tree: CodeTree,
    private readonly environment: Environment,
    private readonly deployedAt: string,
  ) {}

  static async open(store: CodeStore, name: string, pointer: Pointer): Promise<FileServer> {
    const tree = new CodeTree(decodeListing(await store.readListing(pointer.code_id)), name);
    return new FileServer(store, tree, await openModules(store, tree), pointer.deployed_at);
  }

  file(key: string): FileEntry | undefined {
    const [path] = resolveKey(this.environment, key);
    const entry = path === undefined ? undefined : this.tree.find(path);
    return entry?.kind === 'file' ? entry : undefined;
  }

  async metadata(key: string, options: MetadataOptions): Promise<Metadata | undefined> {
    const [member] = fileset(this.tree, resolveKey(this.environment, key).slice(0, 1), { ...options, depth: 0 });
    return member && { ...(await this.describe(member, options)), relative_path: null };
  }

  async search(key: string, options: MetadataOptions): Promise<Metadata[] | undefined> {
    const roots = resolveKey(this.environment, key);
    if (roots.length === 0 && !isMerged(key)) return undefined;
    // With no plugins the mount is an empty folder, since a 404 would tell the agent that the environment is gone.
    const members =
      roots.length === 0
        ? fileset(this.tree, [this.tree.root], { ...options, depth: 0 })
        : fileset(this.tree, roots, options);
    return pMap(members, (member) => this.describe(member, options), { concurrency: 16 });
  }

  private async describe(member: Member, options: MetadataOptions): Promise<Metadata> {
    const { root, relative, entry } = member;
    const ownMode = entry.kind === 'link' ? LINK_MODE : entry.mode;
    return {
      path: root,
      relative_path: relative,
      links: options.links,
      owner: 0,
      group: 0,
      mode: options.sourcePermissions ? ownMode : DEFAULT_MODE,
      checksum: await this.checksumOf(member, options.checksumType),
      type: entry.kind,
      destination: entry.kind === 'link' ? entry.target : null,
    };
  }

  private async checksumOf({ entry }: Member, type: ChecksumType): Promise<Metadata['checksum']> {
    if (entry.kind === 'directory') return { type: 'ctime', value: `{ctime}${timeChecksum(this.deployedAt)}` };
    const file =
      entry.kind === 'file' ? entry : entry.resolved === undefined ? undefined : this.tree.find(entry.resolved);
    if (file?.kind !== 'file') return { type, value: null };
    return { type, value: `{${type}}${await checksum(this.store, type, file, this.deployedAt)}` };
  }
}
