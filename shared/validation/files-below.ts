import type { Files } from '../code/files.ts';

/** Deeper than any module goes; it ends a walk round a circle of symbolic links. */
const MAX_DEPTH = 12;

/** The files in a folder and its subfolders whose names end in some way, but for hidden ones. */
export function filesBelow(files: Files, folder: string, ending: string, depth = 0): string[] {
  return (files.list(folder) ?? []).flatMap((name) => {
    const path = `${folder}/${name}`;
    const kind = name.startsWith('.') ? undefined : files.kind(path);
    if (kind === 'directory') return depth < MAX_DEPTH ? filesBelow(files, path, ending, depth + 1) : [];
    return kind && name.endsWith(ending) ? [path] : [];
  });
}
