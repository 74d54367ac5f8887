#include "ir/intrinsic.h"

const IntrinsicInfo intrinsics[INTRINSIC_COUNT] = {
    [INTRINSIC_NEW] = {NULL, "", NULL},
    [INTRINSIC_ALLOCATE] = {"Allocate", "w", &type_address},
    [INTRINSIC_FREE] = {"Free", "a", NULL},
    [INTRINSIC_WAIT] = {NULL, "V", NULL},
    [INTRINSIC_SIGNAL] = {NULL, "Vw", NULL},
    [INTRINSIC_HALT] = {NULL, "w", NULL},
    [INTRINSIC_IN_FORALL] = {"InForall", "", &type_boolean},
    [INTRINSIC_OPEN_OUTPUT] = {"OpenOutput", "w", &type_address},
    [INTRINSIC_SELECT_OUTPUT] = {"SelectOutput", "aw", NULL},
    [INTRINSIC_CLOSE_OUTPUT] = {"CloseOutput", "a", NULL},
    [INTRINSIC_OPEN_STORES] = {"OpenStores", "", &type_address},
    [INTRINSIC_POST] = {"Post", "awVv", NULL},
    [INTRINSIC_DELIVER] = {"Deliver", "a", NULL},
    [INTRINSIC_REDUCE_FAMILIES] = {"ReduceFamilies", "oVVV", NULL},
    [INTRINSIC_SCAN_FAMILIES] = {"ScanFamilies", "oVVV", NULL},
    [INTRINSIC_SAVE_IDENTITY] = {"SaveIdentity", "V", NULL},
    [INTRINSIC_ASSUME_IDENTITY] = {"AssumeIdentity", "V", NULL},
};
