#include "fleetsim/fleetsim.h"

int main(int argc, char** argv) { return fleetsim::run_command_line(argc, argv); }
