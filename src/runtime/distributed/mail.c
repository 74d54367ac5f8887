#include "runtime/distributed/mail.h"

#include "runtime/core/memory.h"
#include "runtime/distributed/hosts.h"

#include <stdlib.h>

typedef PAR_LIST(ParMessage) Messages;
typedef PAR_LIST(ParLetter) Letters;

ParLetter *par_drafts;

static PAR_LIST(int) addressees, senders;
static Messages outgoing, to_selves, incoming;
// Paper is used again once nobody can be reading it.
static Letters sealed, being_read, spare;
static const char **cursors;

void par_prepare_mail(void) {
    if (par_drafts)
        return;
    par_drafts = par_new((size_t)par_host.nodes * sizeof *par_drafts, NULL);
    cursors = par_new((size_t)par_host.nodes * sizeof *cursors, NULL);
}

void par_make_room_in_draft(int to, size_t size) {
    ParLetter *draft = &par_drafts[to];
    if (draft->capacity == 0) {
        PAR_PUSH(&addressees, to);
        if (spare.count > 0)
            *draft = spare.items[--spare.count];
        draft->count = 0;
    }
    PAR_RESERVE(draft, draft->count + size);
}

static void sort(ParMessage *messages, size_t count) {
    if (count > 1)
        qsort(messages, count, sizeof *messages, par_by_receiver);
}

void par_seal_mail(int from) {
    size_t first = outgoing.count;
    PAR_EACH (to, addressees) {
        ParLetter *draft = &par_drafts[*to];
        PAR_PUSH(*to == from ? &to_selves : &outgoing,
                 (ParMessage){from, *to, draft->count, draft->items});
        PAR_PUSH(&sealed, *draft);
        *draft = (ParLetter){0};
    }
    addressees.count = 0;
    sort(outgoing.items + first, outgoing.count - first);
}

void par_swap_mail(ParSite site) {
    size_t count = outgoing.count;
    const ParMessage *received = par_transport_swap(outgoing.items, &count, site);
    incoming.count = 0;
    for (size_t k = 0; k < count; k++)
        PAR_PUSH(&incoming, received[k]);
    PAR_EACH (message, to_selves)
        PAR_PUSH(&incoming, *message);
    if (to_selves.count > 0)
        sort(incoming.items, incoming.count);
    outgoing.count = to_selves.count = 0;

    PAR_EACH (letter, being_read)
        PAR_PUSH(&spare, *letter);
    Letters emptied = {being_read.items, 0, being_read.capacity};
    being_read = sealed;
    sealed = emptied;
}

ParInbox par_inbox(int node) {
    PAR_EACH (sender, senders)
        cursors[*sender] = NULL;
    senders.count = 0;
    size_t first = 0;
    for (size_t end = incoming.count; first < end;) {
        size_t middle = (first + end) / 2;
        if (incoming.items[middle].to < node)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t k = first; k < incoming.count && incoming.items[k].to == node; k++) {
        cursors[incoming.items[k].from] = incoming.items[k].bytes;
        PAR_PUSH(&senders, incoming.items[k].from);
    }
    return (ParInbox){senders.count ? incoming.items + first : NULL, senders.count, cursors};
}
