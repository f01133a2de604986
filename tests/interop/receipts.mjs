// Signs or verifies the OpenReceipts on standard input, one to a line, with none of this project's code.
// usage: node receipts.mjs sign|verify
import { createPrivateKey, createPublicKey, sign, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import canonicalize from "canonicalize";

const PKCS8_ED25519 = Buffer.from("302e020100300506032b657004220420", "hex");
const key = createPrivateKey({ key: Buffer.concat([PKCS8_ED25519, Buffer.alloc(32, 7)]), format: "der", type: "pkcs8" });
const publicKey = createPublicKey(key);
const publicBase64 = Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url").toString("base64");

const lines = readFileSync(0, "utf8").split("\n").filter(Boolean);
if (lines.length === 0) throw new Error("no receipt was given");
for (const line of lines) {
  const { signature, ...unsigned } = JSON.parse(line);
  const bytes = Buffer.from(canonicalize(unsigned), "utf8");
  if (process.argv[2] === "sign") {
    const own = { alg: "ed25519", public_key: publicBase64, signature: sign(null, bytes, key).toString("base64") };
    console.log(JSON.stringify({ ...unsigned, signature: own }));
  } else if (signature.public_key !== publicBase64 || !verify(null, bytes, publicKey, Buffer.from(signature.signature, "base64"))) {
    throw new Error(`this receipt does not verify: ${line}`);
  }
}
console.error(`${process.argv[2]}: ${lines.length} receipts`);
