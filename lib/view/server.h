#pragma once

#include "lib/view/showroom.h"

namespace packer {

// Serves a showroom to this machine alone, on threads of its own, for as long as it lives. The page may also post a
// file to /inspect?NAME, and two surfaces to /distances.
class ViewServer {
public:
    // `showroom` must outlive it. Port 0 is any that is free. Throws an Error that says what to do if it is taken.
    ViewServer(const Showroom& showroom, uint16_t port);
    ~ViewServer();

    std::string address() const;

private:
    struct Running;
    std::unique_ptr<Running> running_;
};

}  // namespace packer
