import { z } from 'zod';
import { InputError, validate } from '../../shared/input.ts';
import { environmentName } from '../../shared/names.ts';
import { saveReport } from '../../shared/nodes/history.ts';
import { jsonReply } from '../http/reply.ts';
import type { Route } from '../http/router.ts';
import { forThatNode } from './authorize.ts';
import type { AgentServices } from './services.ts';

const reportSchema = z.object({
  host: z.string(),
  status: z.enum(['changed', 'unchanged', 'failed']),
  environment: environmentName.optional().catch(undefined),
  code_id: z
    .string()
    .regex(/^[\w.:-]{1,128}$/)
    .optional()
    .catch(undefined),
});

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // V8's message quotes the text, and a report can hold secrets.
    throw new InputError('The report is not valid JSON');
  }
}

export function reportRoute({ storage, retentionDays, log }: AgentServices): Route {
  return {
    method: 'PUT',
    path: '/puppet/v3/report/',
    answer: forThatNode(async (request, { certname }) => {
      const json = request.text();
      const { host, ...details } = validate(reportSchema, parse(json), 'The report');
      if (host !== certname) throw new InputError(`The report is that of '${host}', not of '${certname}'`);
      await saveReport(storage, { certname, json, ...details }, retentionDays).catch((error: unknown) => {
        log.error('A report was not stored', { certname, fault: 'report_not_stored' });
        throw error;
      });
      return jsonReply([]);
    }),
  };
}
