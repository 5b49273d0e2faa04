import { createHandler, type StreamingHandler } from '../http/handler.ts';
import { TEXT_TYPE } from '../http/reply.ts';
import type { Route } from '../http/router.ts';
import { catalogRoute } from './catalog.ts';
import { nodeRoute } from './node.ts';
import type { AgentServices } from './services.ts';

const statusRoutes = ['', '/server', '/master'].map((service): Route => ({
  method: 'GET',
  path: `/status/v1/simple${service}`,
  answer: () => ({ type: TEXT_TYPE, body: 'running' }),
}));

export function createAgentHandler(services: AgentServices): StreamingHandler {
  return createHandler([catalogRoute(services), nodeRoute(services), ...statusRoutes], services.log);
}
