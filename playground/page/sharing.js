// The Share dialog.
import { describeSize, folderName } from "../project/project.js";
import { FILE_EXTENSION, pack, toFile, toFragment } from "../project/share.js";
import { openDialog } from "./dialogs.js";
import { download, element } from "./dom.js";

/** @import { Project } from "../project/project.js" */
/** @import { Runner } from "./runner.js" */

// Chat programs cut messages at about this length.
const CHAT_LIMIT = 2000;

/**
 * @param {string} address
 * @param {HTMLElement} saveFile
 */
function offerLink(address, saveFile) {
  const link = element("input", {
    id: "share-link",
    value: address,
    readOnly: true,
    ariaLabel: "The link",
    onfocus: () => link.select(),
  });
  const copy = element("button", { className: "primary" }, "Copy link");
  copy.onclick = async () => {
    link.select();
    // A page that is served without TLS has no clipboard.
    copy.textContent = await (navigator.clipboard?.writeText(address) ?? Promise.reject()).then(
      () => "Copied",
      () => "Press Ctrl+C",
    );
  };
  const advice = address.length > CHAT_LIMIT ? " If a chat program cuts it short, send the file." : "";
  return [
    link,
    element(
      "p",
      {},
      `${address.length.toLocaleString("en")} characters. Nothing is uploaded: it is all in the link.${advice}`,
    ),
    element("footer", {}, saveFile, copy),
  ];
}

/**
 * @param {number} size
 * @param {HTMLElement} saveFile
 */
function offerFile(size, saveFile) {
  saveFile.className = "primary";
  const message = `At ${describeSize(size)}, this is too large for a link. Send it as a file: dropped on the playground, it opens as a link would.`;
  return [element("p", { id: "share-too-large" }, message), element("footer", {}, saveFile)];
}

/**
 * @param {Project} project
 * @param {Runner | null} runner
 */
export async function showSharing(project, runner) {
  const play = await runner?.capture().catch((error) => /** @type {Error} */ (error));
  const captured = play && !(play instanceof Error) && play.hash ? play : null;

  const withPlay = element("input", { id: "share-play", type: "checkbox", checked: !!captured, disabled: !captured });
  const about = captured
    ? `It opens paused at tick ${captured.moment.tick} (hash ${captured.hash}), to rewind and edit. The play holds your input, this run's earlier versions of the files, and any save data that it loaded.`
    : play instanceof Error
      ? play.message
      : "The game is not running.";
  const choice = element(
    "label",
    {},
    withPlay,
    element("span", {}, element("b", {}, "Include the play so far"), element("small", { id: "share-about" }, about)),
  );
  const result = element("div", { className: "result" });

  let latest = 0;
  async function refresh() {
    const turn = ++latest;
    result.replaceChildren(element("p", {}, "Packing…"));
    const packed = await pack({ project, moment: withPlay.checked ? captured?.moment : undefined }).catch(
      (error) => /** @type {Error} */ (error),
    );
    if (turn !== latest) return;
    if (packed instanceof Error) return result.replaceChildren(element("p", { className: "problem" }, packed.message));

    const onclick = () => download(folderName(project.name) + FILE_EXTENSION, toFile(packed));
    const saveFile = element("button", { id: "share-file", onclick }, "Save as a file");
    const fragment = toFragment(packed);
    result.replaceChildren(
      ...(fragment
        ? offerLink(new URL(`#share=${fragment}`, location.href).href, saveFile)
        : offerFile(packed.length, saveFile)),
    );
  }

  withPlay.onchange = refresh;
  openDialog("Share", "sharing", choice, result);
  await refresh();
}
