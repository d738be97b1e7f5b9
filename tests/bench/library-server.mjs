// Puts the npm library behind a loopback port, so that a benchmark can treat it as one more server.

import { createServer } from "node:net";
import { open } from "redglass";

const db = await open();
createServer({ noDelay: true }, (socket) => {
  const connection = db.connect();
  socket.on("data", async (request) => socket.write(await connection.raw(request)));
  socket.on("error", () => socket.destroy());
}).listen(process.argv[process.argv.indexOf("--port") + 1], "127.0.0.1");
