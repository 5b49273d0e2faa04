import { PuppetError, UnsupportedError } from '../errors.ts';
import { isText } from '../values/bytes.ts';
import { Hash } from '../values/hash.ts';
import { generateJson } from '../values/json.ts';
import { flatten, isArray, type Value } from '../values/value.ts';
import type { BinaryStrings } from './binary-strings.ts';
import type { Catalog } from './catalog.ts';
import { ResourceReference } from './reference.ts';
import type { Resource } from './resource.ts';

export interface CatalogHeader {
  readonly name: string;
  readonly environment: string;
  readonly version: string | number;
  readonly codeId: string | undefined;
  readonly uuid: string;
}

export interface Encoder {
  readonly binaryStrings: BinaryStrings;
  /** Turns a value into data that JSON can hold. */
  toData(value: Value): Value;
}

const quote = JSON.stringify;

function holdsReference(value: Value): boolean {
  return isArray(value) ? value.some(holdsReference) : value instanceof ResourceReference;
}

function referencesToText(value: Value): Value {
  if (typeof value !== 'object') return value;
  if (isArray(value)) return value.map(referencesToText);
  if (value instanceof Hash) {
    const copy = new Hash();
    value.forEach((item, key) => copy.set(referencesToText(key), referencesToText(item)));
    return copy;
  }
  return value instanceof ResourceReference ? value.toString() : value;
}

function valueJson(value: Value, encoder: Encoder): string {
  if (typeof value === 'string' && isText(value)) return quote(value);
  const flat = isArray(value) && holdsReference(value) ? flatten(value) : value;
  return generateJson(encoder.toData(referencesToText(flat)));
}

function parametersJson(resource: Resource, encoder: Encoder): string {
  let json = '';
  resource.sentAttributes().forEach((value, attribute) => {
    try {
      const sent = encoder.binaryStrings.restore(resource, attribute, value);
      json += `${json && ','}${quote(attribute.toLowerCase())}:${valueJson(sent, encoder)}`;
    } catch (error) {
      if (!(error instanceof PuppetError)) throw error;
      const Failure = error instanceof UnsupportedError ? UnsupportedError : PuppetError;
      throw new Failure(`${resource.ref}, parameter '${attribute}': ${error.detail}`, resource.location);
    }
  });
  return json && `,"parameters":{${json}}`;
}

function resourceJson(resource: Resource, encoder: Encoder): string {
  const { location, sensitiveParameters } = resource;
  let json = `{"type":"${resource.type}","title":${quote(resource.title)},"tags":${quote([...resource.tags])}`;
  if (location?.source.path !== undefined) json += `,"file":${quote(location.source.path)}`;
  if (location) json += `,"line":${location.source.line(location.offset)}`;
  json += `,"exported":${resource.exported},"kind":"${resource.kind}"${parametersJson(resource, encoder)}`;
  return sensitiveParameters ? `${json},"sensitive_parameters":${quote(sensitiveParameters)}}` : `${json}}`;
}

/** The catalog as an agent gets it, in `rich_data_json`. */
export function serializeCatalog(catalog: Catalog, header: CatalogHeader, encoder: Encoder): string {
  const resources: string[] = [];
  const edges: string[] = [];
  for (const resource of catalog.resources) {
    if (resource.virtual) continue;
    resources.push(resourceJson(resource, encoder));
    for (const container of resource.containers) {
      if (!container.virtual) edges.push(`{"source":${quote(container.ref)},"target":${quote(resource.ref)}}`);
    }
  }
  const head = quote({
    tags: [...catalog.tags],
    name: header.name,
    version: header.version,
    code_id: header.codeId ?? null,
    catalog_uuid: header.uuid,
    catalog_format: 2,
    environment: header.environment,
  });
  const classes = quote(catalog.classes);
  return `${head.slice(0, -1)},"resources":[${resources.join()}],"edges":[${edges.join()}],"classes":${classes}}`;
}
