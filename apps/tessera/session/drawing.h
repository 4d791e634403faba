// Drawing a session's frames, with their insets, and keeping their statistics.
#ifndef TOOL_SESSION_DRAWING_H
#define TOOL_SESSION_DRAWING_H

#include "session/session.h"

// Draws one frame and waits for it, but not for its pages.
bool draw_frame(tool_session *session);

// The same in two halves, between which the device is at work.
bool draw_begin(tool_session *session);
bool draw_finish(tool_session *session);

// Whether drawing the last frame again would improve nothing.
bool draw_has_settled(const tool_session *session);

// Draws until the picture can get no better, and warns if that is coarser than asked.
bool draw_still(tool_session *session);

// What comes before and after the view's own still, for when the library draws that.
bool draw_still_inset(tool_session *session);
bool draw_review_still(tool_session *session);

// Says so, once, if the budget for geometry made the last frame coarser than asked.
void warn_of_budget(tool_session *session);

// The same for the lists too, by the session's `stats`, whoever has drawn the frame.
void draw_warn_of_coarseness(tool_session *session);

#endif
