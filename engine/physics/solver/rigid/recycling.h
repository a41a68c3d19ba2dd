// In a stack or a heap, most pairs lie as they did a step ago. Their manifolds are kept, and only
// the gaps are brought up to date, until the two have shifted by a small share of their thickness.
#pragma once

#include "physics/solver/rigid/contact_side.h"

// Notes a contact that has just been measured between two shapes of one piece each.
ManifoldMemo recycling_memo(const ContactSide *a, const ContactSide *b,
                            const ManifoldContact *contact);

// Writes this step's contact from the last one's. False if they must be measured again.
bool recycling_renew(const Step *step, const ContactSide *a, const ContactSide *b,
                     const ManifoldWarmStart *last, ManifoldContact *contact);
