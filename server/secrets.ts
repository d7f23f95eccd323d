import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes, randomInt } from 'node:crypto';

/** 128 random bits that are safe in a link. */
export function newSecret(): string {
  return randomBytes(16).toString('hex');
}

/** A code that people copy by eye, so it has no 0, O, 1 or I. */
export function newCode(length: number): string {
  const alphabet = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
  return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

export function digest(...parts: string[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

const CIPHER = 'aes-256-gcm';

function cipherKey(secret: string, context: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', digest(context), 32));
}

/** `context` says what the text is for. It cannot be decrypted under another. */
export function encrypt(text: string, secret: string, context: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, cipherKey(secret, context), nonce);
  const body = Buffer.concat([cipher.update(text), cipher.final()]);
  return [nonce, body, cipher.getAuthTag()].map((part) => part.toString('base64')).join('.');
}

/** Undefined if the secret or the context is another, or the text has been changed. */
export function decrypt(encrypted: string, secret: string, context: string): string | undefined {
  try {
    const [nonce, body, tag] = encrypted.split('.').map((part) => Buffer.from(part, 'base64'));
    const decipher = createDecipheriv(CIPHER, cipherKey(secret, context), nonce!, { authTagLength: 16 });
    return Buffer.concat([decipher.setAuthTag(tag!).update(body!), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
