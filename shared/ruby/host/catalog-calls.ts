import { toParameterValue } from '../../catalog/reference.ts';
import type { Parameter, Resource } from '../../catalog/resource.ts';
import { PuppetError } from '../../errors.ts';
import { ensureClass, findClass } from '../../evaluation/classes.ts';
import { evaluateContainer } from '../../evaluation/containers.ts';
import type { Context } from '../../evaluation/context.ts';
import { DeclaredResource } from '../../evaluation/declared-resource.ts';
import { closureOf } from '../../evaluation/expressions.ts';
import { addResource } from '../../evaluation/resources.ts';
import { containerScope, type ContainerScope } from '../../evaluation/scope.ts';
import { Container } from '../../loaders/container.ts';
import type { Parameter as DeclaredParameter } from '../../syntax/ast.ts';
import { Hash } from '../../values/hash.ts';
import type { Value } from '../../values/value.ts';
import { Copy, list, text } from '../bridge/wire.ts';
import { describeDefinition, identify, scopeHandle, scopeOf, type HostCalls } from './compile-calls.ts';

function resourceOf({ topScope }: Context, reference: Value | undefined): DeclaredResource {
  const [type = '', title = ''] = list(reference).map(String);
  const resource = containerScope(topScope).context.catalog.find(
    type,
    type === 'Class' && title === 'main' ? '' : title,
  );
  if (!resource) throw new PuppetError(`Resource not found: ${type}[${title}]`);
  return resource;
}

function toParameters(values: Value | undefined, { container }: ContainerScope): Parameter[] | undefined {
  if (!(values instanceof Hash)) return undefined;
  return Array.from(values, ([name, value]) => ({
    name: text(name),
    value: toParameterValue(value),
    origin: container,
    location: undefined,
    appends: false,
  }));
}

function declaredParameters({ topScope }: Context, definition: Value | undefined): readonly DeclaredParameter[] {
  const [kind, name] = list(definition);
  const { definitions } = containerScope(topScope).context;
  if (kind === 'node' || name === '') return [];
  return (
    (kind === 'hostclass' ? definitions.findClass(text(name)) : definitions.findDefinedType(text(name)))?.parameters ??
    []
  );
}

const placeOf = ({ location }: Resource): Record<string, Value> => ({
  file: location?.source.path ?? null,
  line: location?.source.line(location.offset) ?? null,
});

/** What Ruby reads from the catalog, and adds to it. */
export const CATALOG_CALLS: HostCalls = {
  classes: (_, { context }) => new Copy(context.catalog.classes),
  add_class: ([name], { context }) => (context.catalog.addClass(text(name)), null),
  catalog_tags: (_, { context }) => new Copy([...context.catalog.tags]),
  tag_catalog: ([tags = null], { context }) => (context.catalog.tags.add(tags), null),
  resources: (_, { context }) => new Copy(context.catalog.resources.map(identify)),
  find_resource: ([type, title], { context }) => identify(context.catalog.find(text(type), text(title))),
  add_edge: ([from, to], { context }) => (
    context.catalog.addEdge(resourceOf(context, from), resourceOf(context, to)),
    null
  ),

  parameter: ([reference, name], { context }) => resourceOf(context, reference).get(text(name)) ?? null,
  parameter_names: ([reference], { context }) => new Copy([...resourceOf(context, reference).parameters.keys()]),
  attributes: ([reference], { context }) => resourceOf(context, reference).toHash(),
  set_parameter: ([reference, name, value = null], { context }) => (
    resourceOf(context, reference).set(text(name), value),
    null
  ),
  delete_parameter: ([reference, name], { context }) => resourceOf(context, reference).parameters.delete(text(name)),
  add_tags: ([reference, tags = null], { context }) => (resourceOf(context, reference).tags.add(tags), null),
  set_flag([reference, flag, value], { context }) {
    resourceOf(context, reference)[flag === 'virtual' ? 'virtual' : 'exported'] = value === true;
    return null;
  },
  resource_state([reference], { context }) {
    const resource = resourceOf(context, reference);
    const { tags, virtual, exported, kind, evaluated } = resource;
    return new Copy(Hash.of({ tags: [...tags], virtual, exported, kind, evaluated, ...placeOf(resource) }));
  },
  resource_scope: ([reference], { context }) => scopeHandle(resourceOf(context, reference).scope ?? context.topScope),
  resource_definition([reference], { context }) {
    const { schema } = resourceOf(context, reference);
    return describeDefinition(schema instanceof Container ? schema : undefined);
  },

  add_resource([handle, type, title = null, values]) {
    const scope = containerScope(scopeOf(handle));
    const schema = scope.context.resourceType(text(type).toLowerCase());
    const resource = new DeclaredResource(
      schema,
      title,
      scope.container,
      undefined,
      scope,
      toParameters(values, scope),
    );
    addResource(resource, scope);
    return null;
  },
  ensure_class([handle, name, values]) {
    const scope = containerScope(scopeOf(handle));
    return identify(ensureClass(findClass(text(name), scope.context), scope, toParameters(values, scope)));
  },
  evaluate_resource: ([reference], { context }) => (evaluateContainer(resourceOf(context, reference)), null),

  declared_parameters: ([definition], { context }) =>
    new Copy(
      declaredParameters(context, definition).map(({ name, type, default: fallback }) => [
        name,
        type ? closureOf(type)(containerScope(context.topScope)) : null,
        fallback !== undefined,
      ]),
    ),
  evaluate_default([definition, name, scope], { context }) {
    const fallback = declaredParameters(context, definition).find((parameter) => parameter.name === name)?.default;
    return fallback ? closureOf(fallback)(containerScope(scopeOf(scope))) : null;
  },
};
