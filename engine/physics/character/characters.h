// The characters' part in a step. Each is moved twice.
//
// First it rehearses its move, and its body is given the velocity that goes there. The other phases
// take that as an ordinary upright body, a proxy, which pushes and weighs on loose bodies by its
// mass, pulls on joints and sets off sensors. Then it is put back, and makes the move itself among
// the walls and bodies as the step has left them.
#pragma once

#include "physics/step/step.h"

typedef struct CharacterPlan CharacterPlan;

typedef struct Characters {
    ARRAY(CharacterPlan) plans; // in the step's scratch
    size_t first_event;         // of this part of the step
} Characters;

// Call once the forces are known.
Characters characters_rehearse(Step *step);
// Call once everything else has moved.
void characters_move(Step *step, const Characters *characters);
// Call instead if a phase has failed.
void characters_abandon(const Step *step, const Characters *characters);
