// Rounds whose receivers do not know what will come. Each node of the host in turn writes its mail
// and seals it; then all hosts swap; then each node reads. A node may write to itself.
#pragma once

#include "runtime/distributed/list.h"
#include "runtime/distributed/transport.h"

typedef PAR_LIST(char) ParLetter;

// One for each node, of the node that is writing.
extern ParLetter *par_drafts;
void par_make_room_in_draft(int to, size_t size);
// Comes before the first mail.
void par_prepare_mail(void);

// Room for more bytes to a node. It has no alignment.
static inline char *par_mail_to(int to, size_t size) {
    ParLetter *draft = &par_drafts[to];
    if (PAR_UNLIKELY(draft->count + size > draft->capacity))
        par_make_room_in_draft(to, size);
    draft->count += size;
    return draft->items + draft->count - size;
}

void par_seal_mail(int from);
void par_swap_mail(ParSite site);

typedef struct {
    const ParMessage *items; // by sender
    size_t count;
    const char **next; // for each sender, what is to be read next; NULL if it sent nothing
} ParInbox;

// What a node got in the last swap. The bytes last until the next swap, and the rest until the next
// call.
ParInbox par_inbox(int node);

static inline const char *par_read_mail(const ParInbox *inbox, int from, size_t size) {
    return (inbox->next[from] += size) - size;
}
