// A WLED controller's web server on loopback. It answers a GET of /a/b with the file wled/a/b in the working folder.
//
// A file wled/a/b.status holds another status line to answer with, and any headers. The word "hang" there gives no
// answer, and a 503 is given only once. A POST's body is saved as wled/PATH.posted. An upload is stored under its name,
// and is cut short while there is a file wled/full.
#pragma once

// Returns the port. While there is a file wled/off, each connection is closed at once.
unsigned mock_start(void);
void mock_stop(void);
