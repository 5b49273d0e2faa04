import type { Environment } from '../code/environment.ts';

function findInModule(environment: Environment, folder: string, name: string): string | undefined {
  let path = name;
  if (!name.startsWith('/')) {
    const slash = name.indexOf('/');
    const module = slash < 0 ? undefined : environment.modules.get(name.slice(0, slash));
    if (!module) return undefined;
    path = `${module.path}/${folder}/${name.slice(slash + 1).replace(/^\/+/, '')}`;
  }
  return environment.files.kind(path) && path;
}

/** The path of `module/name` in the module's `files` folder, or an absolute path itself, if it exists. */
export function findFile(environment: Environment, name: string): string | undefined {
  return findInModule(environment, 'files', name);
}

/** As `findFile`, in the module's `templates` folder. */
export function findTemplate(environment: Environment, name: string): string | undefined {
  return findInModule(environment, 'templates', name);
}
