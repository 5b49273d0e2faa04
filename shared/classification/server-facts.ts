/** The release of Puppet whose behaviour the compiler has. */
export const PUPPET_VERSION = '8.10.0';

export interface ServerIdentity {
  readonly name: string;
  /** A Lambda function has none. */
  readonly ip?: string;
}

export const LOCAL_SERVER: ServerIdentity = { name: 'localhost', ip: '127.0.0.1' };

/** `$server_facts` as JSON, less `environment`, which the compiler adds. */
export function serverFacts({ name, ip }: ServerIdentity): string {
  return JSON.stringify({ serverversion: PUPPET_VERSION, servername: name, serverip: ip });
}
