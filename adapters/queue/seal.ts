import {
  createCipheriv,
  createDecipheriv,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  hkdfSync,
  randomBytes,
} from "node:crypto";

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export interface Seal {
  close(plain: Uint8Array): Buffer;
  /** Throws if the bytes were changed, or sealed for another. */
  open(sealed: Uint8Array): Buffer;
}

/** One process on the queue. Its private key never leaves its memory, so nothing that the queue keeps can be read later. */
export interface Identity {
  /** Its public key, which is also its address. */
  id: string;
  sealFor(peerId: string, linkId: string): Seal;
}

export function newIdentity(): Identity {
  const { publicKey, privateKey } = generateKeyPairSync("x25519");
  const id = String(publicKey.export({ format: "jwk" }).x);
  return {
    id,
    sealFor(peerId, linkId) {
      const theirs = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "X25519", x: peerId } });
      const shared = diffieHellman({ privateKey, publicKey: theirs });
      const keyOf = (sender: string) => Buffer.from(hkdfSync("sha256", shared, linkId, sender, KEY_BYTES));
      const [sending, receiving] = [keyOf(id), keyOf(peerId)];
      return {
        close(plain) {
          const nonce = randomBytes(NONCE_BYTES);
          const cipher = createCipheriv(CIPHER, sending, nonce);
          return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
        },
        open(sealed) {
          const decipher = createDecipheriv(CIPHER, receiving, sealed.subarray(0, NONCE_BYTES));
          decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
          const plain = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
          decipher.final();
          return plain;
        },
      };
    },
  };
}
