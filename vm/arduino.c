// Arduino's builder compiles only the top folder of a library, so this brings in the player. Other builds list the
// player's files themselves.
#include "target.h"
#include "vvm.h"

#if defined(ARDUINO) && !defined(PLATFORMIO)
// NOLINTBEGIN(bugprone-suspicious-include)
#include "player/beats.c"
#include "player/decks.c"
#include "player/list.c"
#include "player/listener.c"
#include "player/listener_microphone.c"
#include "player/listener_spectrum.c"
#include "player/listener_transform.c"
#include "player/player.c"
#include "player/protocol.c"
#include "player/requests.c"
#include "player/settings.c"
#include "player/store.c"
#include "player/uploads.c"
// NOLINTEND(bugprone-suspicious-include)
#endif
