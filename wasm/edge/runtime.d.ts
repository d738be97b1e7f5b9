// Workers lack this. wasm/host names it in a function that the Worker never calls.
declare namespace WebAssembly {
  function compileStreaming(response: Response): Promise<Module>;
}
