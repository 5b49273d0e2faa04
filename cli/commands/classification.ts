import {
  classificationJson,
  classificationOf,
  toClassification,
  type Classification,
} from '../../shared/classification/classification.ts';
import { pointerOf } from '../../shared/code/version/pointer.ts';
import { PuppetError } from '../../shared/errors.ts';
import { InputError, validate } from '../../shared/input.ts';
import { certname as certnameSchema } from '../../shared/names.ts';
import type { Address } from '../../shared/storage/items.ts';
import { Source } from '../../shared/syntax/source.ts';
import { Hash } from '../../shared/values/hash.ts';
import { parseJson } from '../../shared/values/json.ts';
import type { Value } from '../../shared/values/value.ts';
import { readDataFile } from '../data-file.ts';
import { indentJson } from '../indent-json.ts';
import type { StorageOptions } from '../options.ts';
import { usingStorage } from '../storage.ts';

interface SetOptions extends StorageOptions {
  readonly class?: string[];
  readonly parameter?: string[];
  readonly environment?: string;
  readonly file?: string;
}

interface RemoveOptions extends StorageOptions {
  readonly classes?: boolean;
  readonly parameters?: boolean;
  readonly environment?: boolean;
}

function addressOf(certname: string): Address<Classification> {
  return classificationOf(validate(certnameSchema, certname, `The name '${certname}'`));
}

function parseParameter(text: string): [string, Value] {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InputError('Write each --parameter as name=value');
  try {
    return [name, parseJson(new Source(undefined, value))];
  } catch (error) {
    if (!(error instanceof PuppetError)) throw error;
    if (/^["[{]/.test(value)) throw new InputError(`The value of '${name}' is not valid JSON: ${error.message}`);
    return [name, value];
  }
}

function print(classification: Classification): void {
  console.log(indentJson(classificationJson(classification)));
}

const nothingFor = (certname: string): InputError => new InputError(`Nothing is set for '${certname}'`);

export async function setClassification(certname: string, options: SetOptions): Promise<void> {
  const address = addressOf(certname);
  const { class: classes, parameter, environment, file } = options;
  if (!classes && !parameter && environment === undefined && file === undefined) {
    throw new InputError('Give at least one of --class, --parameter, --environment and --file');
  }
  const parameters = new Hash(parameter?.map(parseParameter));
  const given = toClassification(
    Hash.of({ classes: classes ?? [], parameters, environment: environment ?? null }),
    'The classification',
  );
  const inFile = file === undefined ? undefined : toClassification(readDataFile(file, 'The file'), file);

  await usingStorage(options, async ({ table }) => {
    const result = await table.update(address, (stored) => {
      const base = inFile ?? stored ?? given;
      return {
        classes: classes ? given.classes : base.classes,
        parameters: parameter ? given.parameters : base.parameters,
        environment: given.environment ?? base.environment,
      };
    });
    print(result);
    if (result.environment && !(await table.get(pointerOf(result.environment)))) {
      console.error(`Warning: '${certname}' gets no catalog until '${result.environment}' is deployed`);
    }
  });
}

export async function showClassification(certname: string, options: StorageOptions): Promise<void> {
  const address = addressOf(certname);
  const stored = await usingStorage(options, ({ table }) => table.get(address));
  if (!stored) throw nothingFor(certname);
  print(stored.value);
}

export async function removeClassification(certname: string, options: RemoveOptions): Promise<void> {
  const address = addressOf(certname);
  const left = await usingStorage(options, ({ table }) =>
    table.update(address, (stored) => {
      if (!stored) throw nothingFor(certname);
      if (!options.classes && !options.parameters && !options.environment) return undefined;
      return {
        classes: options.classes ? new Hash() : stored.classes,
        parameters: options.parameters ? new Hash() : stored.parameters,
        environment: options.environment ? undefined : stored.environment,
      };
    }),
  );
  if (left) print(left);
}
