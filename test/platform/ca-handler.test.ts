import { X509Certificate } from 'node:crypto';
import { BasicConstraintsExtension, X509Crl } from '@peculiar/x509';
import * as x509 from '@peculiar/x509';
import { afterAll, expect, test } from '@jest/globals';
import { createCaHandler } from '../../functions/ca/handler.ts';
import { signingRequest } from '../../scripts/client.js';
import { CertificateAuthority } from '../../shared/pki/authority.ts';
import { ask, recordingLog, startAuthority, startStorage } from './support/stage.ts';

const { table, close } = await startStorage();
afterAll(close);
const { authority, signer } = await startAuthority(table);
const handler = createCaHandler(authority, recordingLog());

const get = (path: string, headers = {}) => ask(handler, 'GET', `/puppet-ca/v1/${path}`, { headers });
const submit = (name: string, body: string, to = handler) =>
  ask(to, 'PUT', `/puppet-ca/v1/certificate_request/${name}`, { body });
const csrOf = async (name: string, extensions?) => (await signingRequest(name, extensions)).csr;

test('a request gets a certificate that the CA signed, for that name alone', async () => {
  expect((await get('certificate/new')).status).toBe(404);
  const csr = await csrOf('new');
  expect(await submit('new', csr)).toMatchObject({ status: 200, text: '' });
  const { text } = await get('certificate/new');
  const [certificate, ca] = [new X509Certificate(text), new X509Certificate((await get('certificate/ca')).text)];
  expect([certificate.checkIssued(ca), certificate.verify(ca.publicKey), ca.ca]).toEqual([true, true, true]);
  expect([certificate.subject, certificate.subjectAltName, certificate.ca]).toEqual(['CN=new', undefined, false]);

  expect((await submit('new', csr)).status).toBe(200);
  expect((await submit('new', await csrOf('new'))).json.message).toMatch(/already has a certificate/);
  expect((await get('certificate/new')).text).toBe(text);
});

test('the revocation list is signed, and is not sent twice', async () => {
  const { text, headers } = await get('certificate_revocation_list/ca');
  const publicKey = new x509.X509Certificate((await get('certificate/ca')).text);
  expect(await new X509Crl(text).verify({ publicKey })).toBe(true);
  const since = async (date) => (await get('certificate_revocation_list/ca', { 'If-Modified-Since': date })).status;
  expect([await since(headers['Last-Modified']), await since(new Date(0).toUTCString())]).toEqual([304, 200]);
});

const withExtension = (extension) => () => csrOf('asker', [extension]);

async function tampered() {
  const der = Buffer.from(new x509.Pkcs10CertificateRequest(await csrOf('other')).rawData);
  der.write('asker', der.indexOf('other'));
  return x509.PemConverter.encode(der, 'CERTIFICATE REQUEST');
}

test.each([
  [/is for 'other', not for 'asker'/, () => csrOf('other')],
  [/extension 2.5.29.19/, withExtension(new BasicConstraintsExtension(true))],
  [/not signed by its own key/, tampered],
  [/not a certificate request/, async () => 'hello'],
])('a request is refused: %s', async (message, csr) => {
  expect(await submit('asker', await csr())).toMatchObject({
    status: 400,
    json: { message: expect.stringMatching(message) },
  });
  expect((await get('certificate/asker')).status).toBe(404);
});

test.each(['ca', 'puppet', 'Upper', '*.example.com'])('no node can be called %s', async (name) => {
  expect((await submit(name, await csrOf(name))).status).toBe(400);
});

test('of racing requests for one name, one gets a certificate', async () => {
  const requests = await Promise.all([1, 2, 3, 4, 5].map(() => csrOf('raced')));
  const statuses = (await Promise.all(requests.map((csr) => submit('raced', csr)))).map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 400, 400, 400, 400]);
  const winner = new x509.Pkcs10CertificateRequest(requests[statuses.indexOf(200)]);
  expect(new x509.X509Certificate((await get('certificate/raced')).text).publicKey.equal(winner.publicKey)).toBe(true);
});

test('without autosigning a request waits, and holds its name', async () => {
  const manual = createCaHandler(
    new CertificateAuthority({ table, signer, autosign: false, serverNames: [] }),
    recordingLog(),
  );
  const csr = await csrOf('patient');
  expect((await submit('patient', csr, manual)).status).toBe(200);
  expect((await get('certificate/patient')).status).toBe(404);
  expect((await submit('patient', await csrOf('patient'))).json.message).toMatch(/a waiting request/);
  await submit('patient', csr);
  expect((await get('certificate/patient')).status).toBe(200);
});

test('a CA does not start with another key', async () => {
  await expect(startAuthority(table)).rejects.toThrow(/not the one in its certificate/);
});
