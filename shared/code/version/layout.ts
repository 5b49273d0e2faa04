import { posix } from 'node:path';
import { InputError } from '../../input.ts';
import { DiskFiles } from '../disk-files.ts';
import { readEnvironmentConf } from '../environment-conf.ts';
import type { Files } from '../files.ts';
import type { Sources } from '../sources.ts';
import { fixedFolder, hieraSetting, withEnvironment } from './hiera-paths.ts';
import { baseModuleFolder, environmentRoot, HIERA_CONFIG, isWithin } from './paths.ts';

/** One path, as a compile on a server names it and as it lies on this disk. */
export interface Place {
  readonly virtual: string;
  readonly disk: string;
}

/** Which folders of this disk make up a code version, and where each appears in it. */
export class Layout {
  readonly environment: Place;
  readonly basemodulepath: readonly string[];
  roots: Place[];
  private readonly disk = new DiskFiles();
  private readonly named: string[] = [];
  private readonly modulepath: readonly string[];

  constructor(
    sources: Sources,
    readonly name: string,
  ) {
    this.environment = { virtual: environmentRoot(name), disk: sources.directory };
    const base = sources.basemodulepath.map((disk, index) => ({ virtual: baseModuleFolder(index), disk }));
    this.basemodulepath = base.map(({ virtual }) => virtual);
    this.roots = [this.environment, ...base];
    this.modulepath = readEnvironmentConf(this.disk, sources.directory, name, sources.basemodulepath).modulepath;

    const onDisk = this.foldersInConf(sources.directory, sources.basemodulepath);
    this.foldersInConf(this.environment.virtual, this.basemodulepath).forEach((virtual, index) =>
      this.add({ virtual, disk: onDisk[index] ?? virtual }),
    );
    this.addData({ virtual: `${this.environment.virtual}/hiera.yaml`, disk: `${sources.directory}/hiera.yaml` });
    if (sources.hieraConfig !== undefined) {
      const config = { virtual: HIERA_CONFIG, disk: sources.hieraConfig };
      this.addData(config);
      this.roots.push(config);
    }
  }

  /** Whether a link here stands for a module or for a folder that the configuration names, wherever it leads. */
  isNamed(disk: string): boolean {
    return this.modulepath.includes(posix.dirname(disk)) || this.named.some((folder) => isWithin(folder, disk));
  }

  /** Where a path written in a configuration file leads. */
  resolve(file: Place, written: string): Place {
    const path = withEnvironment(written, this.name);
    const virtual = posix.resolve(posix.dirname(file.virtual), path);
    const disk = posix.resolve(posix.dirname(file.disk), path);
    return { virtual, disk: (posix.isAbsolute(path) && this.toDisk(virtual)) || disk };
  }

  private toDisk(virtual: string): string | undefined {
    const root = this.roots.find((place) => isWithin(virtual, place.virtual));
    return root && root.disk + virtual.slice(root.virtual.length);
  }

  /** The module path and the manifest, were the environment in this directory. A glob gives the folder it searches. */
  private foldersInConf(directory: string, basemodulepath: readonly string[]): string[] {
    const searched: string[] = [];
    const confAlone: Files = {
      read: () => this.disk.read(`${this.environment.disk}/environment.conf`),
      list: (path) => void searched.push(path),
      kind: () => undefined,
      stamp: () => undefined,
    };
    const { modulepath, manifest } = readEnvironmentConf(confAlone, directory, this.name, basemodulepath);
    return [...modulepath, ...searched, manifest];
  }

  private addData(config: Place): void {
    const written = hieraSetting(new TextDecoder().decode(this.disk.read(config.disk)), 'datadir');
    for (const datadir of ['data', ...written]) {
      this.add(this.resolve(config, fixedFolder(withEnvironment(datadir, this.name))));
    }
  }

  private add(place: Place): void {
    const taken = this.toDisk(place.virtual);
    this.named.push(taken ?? place.disk);
    if (taken === undefined) {
      const inner = this.roots.filter((root) => isWithin(root.virtual, place.virtual));
      const agrees = (root: Place): boolean => root.disk === place.disk + root.virtual.slice(place.virtual.length);
      // A folder such as /etc is never taken whole. A compile that needs more of it is told which path it lacks.
      if (inner.includes(this.environment) || !inner.every(agrees)) return;
      this.roots = [...this.roots.filter((root) => !inner.includes(root)), place];
    } else if (taken !== place.disk && place.disk !== place.virtual) {
      if (isWithin(place.virtual, this.environment.virtual)) return;
      throw new InputError(`${place.disk} and ${taken} would both be deployed as ${place.virtual}; move one of them`);
    }
  }
}
