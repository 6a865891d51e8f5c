#pragma once
#include <cstdlib>
#include <cstdio>
#include <numeric>
#include <utility>
#include <ctime>
#define KNOB(name, value) static const double name = std::getenv("K_" #name) ? std::atof(std::getenv("K_" #name)) : value
