// The server's API, and the access token that it needs.

export function setToken(token) {
  sessionStorage.setItem("token", token);
}

const token = () => sessionStorage.getItem("token") ?? "";

// The meetings, newest first, or null if the token is refused.
export async function listMeetings() {
  if (!/^[ -~]+$/.test(token())) return null;
  const response = await fetch("v1/meetings", { headers: { Authorization: `Bearer ${token()}` } });
  return response.status === 401 ? null : response.json();
}

export function openSocket(path, onEvent) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const hex = Array.from(new TextEncoder().encode(token()), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const socket = new WebSocket(url, ["giron", `token.${hex}`]);
  socket.onmessage = ({ data }) => onEvent(JSON.parse(data));
  return socket;
}
