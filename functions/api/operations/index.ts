import { z } from 'zod';
import { openApiDocument } from '../openapi.ts';
import { defineOperation, type Operation } from '../operation.ts';
import * as ca from './ca.ts';
import * as classification from './classification.ts';
import * as code from './code.ts';
import * as environments from './environments.ts';
import * as explanations from './explanations.ts';
import * as nodes from './nodes.ts';
import * as pins from './pins.ts';

const getOpenApi = defineOperation({
  name: 'getOpenApi',
  summary: 'This document',
  method: 'GET',
  path: '/openapi.json',
  grant: 'read',
  input: z.strictObject({}),
  output: z.looseObject({}),
  run: async () => openApiDocument(OPERATIONS),
});

export const OPERATIONS: readonly Operation[] = [
  ...[environments, code, nodes, ca, classification, pins, explanations].flatMap((module) =>
    Object.values<Operation>(module),
  ),
  getOpenApi,
];
