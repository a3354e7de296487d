import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { commands, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { documentSelector } from "./documents";

const pathSetting = "driftvet.path";

// The server does not start in the workspace: Windows looks for a program in the working folder before PATH, and a
// relative path would name a file of the repository.
const cwd = homedir();

let client: LanguageClient | undefined;
let lastStep = Promise.resolve();

export function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("driftvet", { log: true });
  const restart = () =>
    inTurn(async () => {
      await stop();
      await start(log);
    });
  context.subscriptions.push(
    log,
    commands.registerCommand("driftvet.restart", restart),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(pathSetting)) {
        await restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}

// Restarts that overlapped would leave two servers running.
function inTurn(step: () => Promise<void>): Promise<void> {
  lastStep = lastStep.then(step, step);
  return lastStep;
}

async function start(log: LogOutputChannel): Promise<void> {
  const command = binary();
  try {
    // The client's own message for a missing binary names neither the file nor the remedy.
    await promisify(execFile)(command, ["version"], { cwd, timeout: 10_000 });
  } catch (error) {
    log.error(String(error));
    void offerSetting(command, error as NodeJS.ErrnoException);
    return;
  }
  client = new LanguageClient(
    "driftvet",
    { command, args: ["lsp"], options: { cwd } },
    { documentSelector, outputChannel: log },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that does not answer in time is killed, and must not hold up the next one.
  await stopping?.dispose().catch((error: unknown) => {
    stopping.error("The server did not shut down.", error, false);
  });
}

function binary(): string {
  const configured = workspace.getConfiguration().get(pathSetting, "").trim();
  return configured === "" ? "driftvet" : configured.replace(/^~(?=[/\\])/, () => homedir());
}

async function offerSetting(command: string, error: NodeJS.ErrnoException): Promise<void> {
  const cause = error.code === "ENOENT" ? "was not found" : `does not run (${error.message.trim()})`;
  const message = `"${command}" ${cause}. Install driftvet on PATH, or set ${pathSetting} to the binary.`;
  const choice = await window.showErrorMessage(message, "Open Setting", "Try Again");
  if (choice === "Open Setting") {
    await commands.executeCommand("workbench.action.openSettings", pathSetting);
  } else if (choice === "Try Again") {
    await commands.executeCommand("driftvet.restart");
  }
}
