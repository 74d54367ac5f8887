// What the files of this folder share.
#pragma once

#include "interp/collective.h"
#include "interp/message.h"
#include "interp/net/net.h"
#include "interp/task.h"

enum { NOBODY = -1 };

typedef VEC(int64_t) Numbers;

typedef struct {
    const char *name;
    Wide low, high;
    bool is_family; // of a direction
    size_t first;   // of its links
} NamedRange;

// A direction, or one member of a family.
typedef struct {
    const char *name;
    Numbers to, from; // each node's neighbour, and whose neighbour it is
    int64_t opposite;
} Link;

typedef struct {
    size_t link;
    const char *element; // the name of its type
    size_t size, count;
    OutputText bytes;
    bool is_taken;
} Message;

typedef VEC(Message) Messages;
typedef struct Topology Topology;

typedef struct Node {
    Topology *net;
    size_t number;
    const Process *process;
    OutputText output;
    Messages sent, arrived;
    Numbers received; // for each link
    Span open_send;   // has a source from a SEND to the end of its RECEIVE
    // The item that it is receiving
    const Message *message;
    size_t room, named_link;
    // Its latest meeting
    int64_t point;
    Span waits_at;
    Collective offer; // without a type if it has made none
    Value value;      // offered, and then the result
} Node;

struct Topology {
    const char *name;
    Span span; // of the NET
    size_t count;
    VEC(NamedRange) coordinates, directions;
    VEC(Link) links;
    Numbers processors, holders; // each node's processor, and each processor's node
    Node *nodes;                 // NULL until the first part
    size_t arrivals;
    TaskQueue waiting;
};

// One call of an intrinsic.
typedef struct {
    const Group *one;
    Pool *pool;
    const Expr *expr;
    Span span; // of its errors
    const Value *arguments;
} NetCall;

#define NET_FAIL(call, ...) member_fail((call).one, 0, (call).span, __VA_ARGS__)

// ---- topology.c

void topology_open(NetCall call);
void topology_close(Pool *pool, Topology *net);
void topology_add_coordinate(NetCall call);
void topology_add_direction(NetCall call);
void topology_link(NetCall call);
void topology_identify(NetCall call);
void topology_find_opposites(Topology *net);

void topology_require_serial(NetCall call, const char *statement);
// The net that an argument stands for.
Topology *topology_at(NetCall call, size_t argument);
// The link that an argument and the next one name.
size_t topology_link_at(NetCall call, const Topology *net, size_t argument);
// The node that an argument numbers.
size_t topology_node_at(NetCall call, const Topology *net, size_t argument);
const char *topology_node_name(Arena *arena, const Topology *net, size_t node);

// ---- meetings.c

// The caller, which has to be a node.
Node *meeting_node(NetCall call, const char *statement);
void meeting_begin_part(NetCall call);
void meeting_enter_node(NetCall call);
void meeting_arrive(NetCall call, int64_t point);
void meeting_attend(NetCall call, int64_t point);
int64_t meeting_exchange(NetCall call, Topology *net);
void meeting_dismiss_nodes(Pool *pool, Topology *net);

// ---- mail.c

void mail_start_send(NetCall call);
Value mail_sending(NetCall call);
void mail_put(NetCall call);
// Moves what the nodes have sent to their neighbours.
void mail_deliver(NetCall call, Topology *net);
Value mail_receiving(NetCall call);
void mail_get(NetCall call);
void mail_end_item(NetCall call);
void mail_end_receive(NetCall call);
Value mail_received(NetCall call);
void mail_require_received(NetCall call, const Node *node);
