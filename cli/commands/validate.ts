import { compileSettings } from '../../shared/code/compile-settings.ts';
import { DiskFiles } from '../../shared/code/disk-files.ts';
import { readSettingsFile } from '../../shared/code/settings.ts';
import { requireSources, type Sources } from '../../shared/code/sources.ts';
import { SEVERITIES, type Finding } from '../../shared/validation/findings.ts';
import { validateCode, type ValidationOptions } from '../../shared/validation/validate.ts';
import type { SharedCodeOptions } from '../options.ts';

export interface ValidateOptions extends SharedCodeOptions {
  readonly format: 'text' | 'json';
}

/** `name` is the environment's, if it is not its folder's. */
export function validateSources(sources: Sources, options: ValidationOptions & { name?: string } = {}): Finding[] {
  requireSources(sources);
  const { directory, basemodulepath, hieraConfig } = sources;
  const settings = compileSettings(readSettingsFile(directory), hieraConfig);
  return validateCode({ files: new DiskFiles(), directory, name: options.name, basemodulepath, settings }, options);
}

/** In the form that editors and CI systems turn into links. */
export function describeFinding({ severity, file, line, message, fatal }: Finding): string {
  const prefix = `${process.cwd()}/`;
  const path = file.startsWith(prefix) ? file.slice(prefix.length) : file;
  return `${path}${line === undefined ? '' : `:${line}`}: ${fatal ? 'fatal error' : severity}: ${message}`;
}

export function validate(directory: string, { basemodulepath = [], hieraConfig, format }: ValidateOptions): void {
  const findings = validateSources({ directory, basemodulepath, hieraConfig });
  const counts = Object.fromEntries(
    SEVERITIES.map((kind) => [kind, findings.filter(({ severity }) => severity === kind).length]),
  );
  if (format === 'json') {
    console.log(JSON.stringify({ findings, counts }, undefined, 2));
  } else {
    for (const finding of findings) console.log(describeFinding(finding));
    const totals = SEVERITIES.filter((kind) => counts[kind]).map((kind) => `${kind} ${counts[kind]}`);
    console.log(findings.length === 0 ? 'No findings' : `\nFindings: ${totals.join(', ')}`);
  }
  if (counts.error || findings.some(({ fatal }) => fatal)) process.exitCode = 1;
}
