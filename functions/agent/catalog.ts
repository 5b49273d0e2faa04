import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { classify } from '../../shared/classification/classify.ts';
import { serverFacts } from '../../shared/classification/server-facts.ts';
import { validate } from '../../shared/input.ts';
import { saveFacts } from '../../shared/nodes/history.ts';
import { generateJson } from '../../shared/values/json.ts';
import { HttpError } from '../http/errors.ts';
import { JSON_TYPE } from '../http/reply.ts';
import { decodeField } from '../http/request.ts';
import type { Route } from '../http/router.ts';
import { forThatNode } from './authorize.ts';
import { CompileLog } from './compile-log.ts';
import { environmentQuery, unknownEnvironment } from './environment.ts';
import { readFacts } from './facts.ts';
import type { AgentServices } from './services.ts';

const RICH_JSON_TYPE = 'application/vnd.puppet.rich+json';

const formSchema = environmentQuery.extend({
  // Agents encode this field twice.
  facts: z.string({ error: 'missing' }).transform(decodeField),
  facts_format: z.literal(JSON_TYPE),
  check_environment: z.string().optional(),
});

/** Sends an agent to another environment, for its plugins, without the cost of a compile. */
function emptyCatalog(name: string, environment: string): string {
  const identity = { version: null, code_id: null, catalog_uuid: randomUUID(), catalog_format: 2 };
  return JSON.stringify({ tags: [], name, ...identity, environment, resources: [], edges: [], classes: [] });
}

export function catalogRoute(services: AgentServices): Route {
  const { storage, compiler, server, log } = services;
  const compileLog = new CompileLog(log);
  const headers = { 'X-Puppet-Compiler-Name': server.name };
  return {
    method: 'POST',
    path: '/puppet/v3/catalog/',
    answer: forThatNode(async (request, { certname, extensions }) => {
      const started = performance.now();
      const type = request.negotiate([RICH_JSON_TYPE, JSON_TYPE]);
      const form = validate(formSchema, { ...request.query(), ...request.form() }, 'The request');
      const facts = readFacts(form.facts, certname);

      const { environment, codeId, classes, parameters } = await classify(storage.table, certname, form.environment);
      if (!codeId) throw unknownEnvironment(environment);
      if (environment !== form.environment && form.check_environment === 'true') {
        return { type, headers, body: emptyCatalog(certname, environment) };
      }

      request.afterReply.push(() =>
        saveFacts(storage, { certname, extensions, facts, environment, codeId }, services.retentionDays).catch(
          (error: unknown) =>
            log.error(`The facts were not stored: ${String(error)}`, { certname, fault: 'facts_not_stored' }),
        ),
      );
      const result = await compiler.compile({
        code: { kind: 'deployed', environment, codeId },
        node: {
          certname,
          facts: form.facts,
          trustedExtensions: extensions,
          classes: classes.size > 0 ? generateJson(classes) : undefined,
          parameters: generateJson(parameters),
          serverFacts: serverFacts(server),
        },
      });
      const fields = { certname, environment, code_id: codeId };
      compileLog.write(result.logs, codeId, fields);
      if (!result.ok) throw new HttpError(500, `${result.error.message} on node ${certname}`);
      log.info('Compiled a catalog', { ...fields, ms: Math.round(performance.now() - started) });
      return { type, headers, body: result.catalog };
    }),
  };
}
