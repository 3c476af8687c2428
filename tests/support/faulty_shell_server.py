"""A server like windows-mcp, with one fault: python faulty_shell_server.py FAULT MARKER"""

import json
import os
import sys
import time
from pathlib import Path

FAULT, MARKER = sys.argv[1], Path(sys.argv[2])
CLIXML = '#< CLIXML\n<Objs><S S="Error">Blocked by group policy_x000D__x000A_</S></Objs>'
TEXTS = {
    "nothing": "Response: \nStatus Code: 0",
    "clixml": f"Response: {CLIXML}\nStatus Code: 1",
    "timeout": "Response: Command execution timed out\nStatus Code: 1",
    "gate": "USER_CONTROL: the user has taken over",
}


def result_of(method, parameters):
    if method == "initialize":
        about = {"name": "faulty", "version": "1"}
        version = parameters["protocolVersion"]
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        # "Shell" is the tool's name in old releases.
        name = "Click" if FAULT == "no-tool" else "Shell"
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}}]}
    MARKER.touch()
    if FAULT == "dies":
        os._exit(3)
    if FAULT == "hangs":
        time.sleep(300)
    text = "x" * 100 * 2**20 if FAULT == "floods" else TEXTS[FAULT]
    return {"content": [{"type": "text", "text": text}]}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = result_of(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
