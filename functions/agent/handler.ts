import { createHandler, type StreamingHandler } from '../http/handler.ts';
import { TEXT_TYPE } from '../http/reply.ts';
import type { Route } from '../http/router.ts';
import { unlessRevoked } from './authorize.ts';
import { catalogRoute } from './catalog.ts';
import { factsRoute } from './facts.ts';
import { fileRoutes } from './files.ts';
import { nodeRoute } from './node.ts';
import { reportRoute } from './report.ts';
import type { AgentServices } from './services.ts';

const statusRoutes = ['', '/server', '/master'].map((service): Route => ({
  method: 'GET',
  path: `/status/v1/simple${service}`,
  answer: () => ({ type: TEXT_TYPE, body: 'running' }),
}));

export function createAgentHandler(services: AgentServices): StreamingHandler {
  const nodeRoutes = [catalogRoute, nodeRoute, factsRoute, reportRoute].map((create) => create(services));
  const routes = unlessRevoked(services.storage.table, [...nodeRoutes, ...fileRoutes(services)]);
  return createHandler([...routes, ...statusRoutes], services.log);
}
