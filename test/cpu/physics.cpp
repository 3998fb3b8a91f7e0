#include "game.h"

namespace physics
{

template <typename Body> struct World {
    NAMED void step(double ms) const
    {
        COMPUTE(ms);
    }
};

} // namespace physics

void step_physics(double ms)
{
    physics::World<int>().step(ms);
}
