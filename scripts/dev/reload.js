// `npm run dev` restarts the server after every build. This reloads the page once the server is back.
let wasDown = false;

async function poll() {
  const response = await fetch('/healthz').catch(() => undefined);
  if (!response?.ok) wasDown = true;
  else if (wasDown) location.reload();
}

setInterval(() => void poll(), 500);
