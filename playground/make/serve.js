// node make/serve.js FOLDER PORT: serves a site on the loopback address.
import { context } from "esbuild";

const [servedir, port] = process.argv.slice(2);
const server = await context({ logLevel: "silent" });
try {
  const served = await server.serve({ servedir, host: "127.0.0.1", port: Number(port) });
  console.log(`The playground is at http://127.0.0.1:${served.port}/ until you press Ctrl-C.`);
} catch (error) {
  console.error(`Cannot serve the playground: ${/** @type {Error} */ (error).message}\nPORT names another port.`);
  process.exitCode = 1;
  await server.dispose();
}
