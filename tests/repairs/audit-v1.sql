-- An audit log as format 1 wrote it. Never edit this: add a file for each new format.
PRAGMA user_version = 1;
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    origin TEXT NOT NULL,
    action TEXT NOT NULL,
    arguments TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'unfinished',
    message TEXT NOT NULL DEFAULT '',
    details TEXT NOT NULL DEFAULT '[]',
    reversal TEXT,
    undone_by INTEGER REFERENCES attempts (id)
);
INSERT INTO attempts VALUES
(1, '2026-12-01T09:00:00+00:00', 'command', 'disable-proxy', '{}', 'done', 'The proxy is off.',
 '["proxy on -> off"]', '{"action": "restore-proxy", "arguments": {}, "account": "pc\\user"}', 2),
(2, '2026-12-01T09:01:00+00:00', 'menu', 'undo', '{"id": 1}', 'done', 'The proxy is on.', '[]', NULL, NULL),
(3, '2026-12-01T09:02:00+00:00', 'command', 'set-dns', '{"adapter": "Wi-Fi 2", "servers": "1.1.1.1"}',
 'unfinished', 'Set the DNS servers of Wi-Fi 2 to 1.1.1.1', '[]',
 '{"action": "restore-dns", "arguments": {"adapter": "Wi-Fi 2", "servers": []}, "account": "pc\\user"}', NULL),
(4, '2026-12-01T09:03:00+00:00', 'menu', 'disable-startup', '{"name": "Zoom"}', 'done', '', '[]',
 '{"action": "restore-startup", "arguments": {"name": "Zoom", "places": ["HKCU Run"]}, "account": "pc\\user"}', NULL),
(5, '2026-12-01T09:04:00+00:00', 'command', 'wifi-radio', '{"state": "on"}', 'done', '', '[]',
 '{"action": "wifi-radio", "arguments": {"state": "off"}, "account": "pc\\user"}', NULL),
(6, '2026-12-01T09:05:00+00:00', 'model', 'shell', '{"command": "Stop-Service Spooler"}', 'declined', '', '[]', NULL, NULL);
