import { classify } from '../../shared/classification/classify.ts';
import { validate } from '../../shared/input.ts';
import { JSON_TYPE, jsonReply } from '../http/reply.ts';
import type { Route } from '../http/router.ts';
import { forThatNode } from './authorize.ts';
import { environmentQuery, unknownEnvironment } from './environment.ts';
import type { AgentServices } from './services.ts';

/** Tells an agent which environment to start in. */
export function nodeRoute({ storage }: AgentServices): Route {
  return {
    method: 'GET',
    path: '/puppet/v3/node/',
    answer: forThatNode(async (request, { certname }) => {
      request.negotiate([JSON_TYPE]);
      const query = validate(environmentQuery, request.query(), 'The query');
      const { environment, pointer } = await classify(storage.table, certname, query.environment);
      if (!pointer) throw unknownEnvironment(environment);
      return jsonReply({ name: certname, environment });
    }),
  };
}
