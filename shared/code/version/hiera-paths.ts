import { parseDocument } from 'yaml';

/** Every value of a setting in a `hiera.yaml` of any version. A file that does not parse is the compile's to report. */
export function hieraSetting(text: string, name: string): string[] {
  const found: string[] = [];
  const seen = new Set<unknown>();
  const visit = (node: unknown): void => {
    if (typeof node !== 'object' || node === null || seen.has(node)) return;
    seen.add(node);
    for (const [key, value] of Object.entries(node)) {
      if ((key === name || key === `:${name}`) && typeof value === 'string') found.push(value);
      else visit(value);
    }
  };
  try {
    visit(parseDocument(text, { uniqueKeys: false, logLevel: 'silent' }).toJS());
  } catch {
    return found;
  }
  return found;
}

/** Fills in the one variable that is known before a node asks. */
export function withEnvironment(path: string, environment: string): string {
  return path.replaceAll(/%\{(?:::)?(?:server_facts\.)?environment\}/g, environment);
}

/** The folder that holds whatever an interpolated path can come to name. */
export function fixedFolder(path: string): string {
  const variable = path.indexOf('%{');
  return variable < 0 ? path : path.slice(0, path.lastIndexOf('/', variable) + 1);
}
