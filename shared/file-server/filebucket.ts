import { createHash } from 'node:crypto';
import { InputError } from '../input.ts';
import { StoredDataError } from '../storage/errors.ts';
import type { ObjectStore } from '../storage/object-store.ts';

export const FILEBUCKET_FOLDER = 'filebucket';

const HEX_LENGTHS = new Map(Object.entries({ md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 }));

/** A backup's name. As in Puppet, whoever knows it may read the backup. */
export class Digest {
  constructor(
    readonly type: string,
    readonly hex: string,
  ) {
    if (hex.length !== HEX_LENGTHS.get(type) || !/^[0-9a-f]+$/.test(hex)) {
      throw new InputError(`'${type}/${hex}' is not a checksum of the kinds ${[...HEX_LENGTHS.keys()].join(', ')}`);
    }
  }

  get key(): string {
    return `${FILEBUCKET_FOLDER}/v1/${this.type}/${this.hex}`;
  }

  matches(bytes: Uint8Array): boolean {
    return createHash(this.type).update(bytes).digest('hex') === this.hex;
  }
}

/** The files that agents have replaced. */
export class Filebucket {
  constructor(private readonly objects: ObjectStore) {}

  has(digest: Digest): Promise<boolean> {
    return this.objects.has(digest.key);
  }

  async read(digest: Digest): Promise<Uint8Array | undefined> {
    const bytes = await this.objects.get(digest.key);
    if (bytes && !digest.matches(bytes)) throw new StoredDataError(`The object ${digest.key} is damaged`);
    return bytes;
  }

  async save(digest: Digest, bytes: Uint8Array): Promise<void> {
    if (!digest.matches(bytes)) throw new InputError(`The file does not have the checksum ${digest.hex}`);
    const stored = await this.objects.get(digest.key);
    if (!stored || !digest.matches(stored)) return this.objects.put(digest.key, bytes);
    // MD5 and SHA-1 have collisions.
    if (Buffer.compare(stored, bytes) !== 0) throw new InputError(`Another file has the checksum ${digest.hex}`);
  }
}
