import { Card } from "./parts.tsx";

export interface Download {
  name: string;
  note: string;
  fileName?: string;
  /** An address, or the means to make the file. Without it, `note` says where the file is. */
  from?: string | (() => Promise<Blob>);
}

export const PCAP_NOTE = "Decrypted, for Wireshark: Telephony › VoIP Calls.";
/** Long enough for the browser to have begun saving. */
const KEEP_URL_MS = 60_000;

export function Downloads({ downloads }: { downloads: Download[] }) {
  return (
    <Card title="Downloads">
      <ul class="rows downloads">
        {downloads.map(({ name, note, fileName = "", from }) => (
          <li key={name}>
            {typeof from === "string" ? (
              <a href={from} download={fileName}>
                {name}
              </a>
            ) : from ? (
              <button type="button" onClick={async () => save(await from(), fileName)}>
                {name}
              </button>
            ) : (
              <b>{name}</b>
            )}
            <span class="quiet">{note}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function save(file: Blob, fileName: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
