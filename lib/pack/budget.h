// --budget: the least error whose file fits.
#pragma once

#include "lib/pack/budget_search.h"
#include "lib/pack/encode.h"

namespace packer {

class BudgetFitter {
public:
    BudgetFitter(const Production& production, ProductionEncoder& encoder, const PackOptions& options);

    // About the error that fits, from quick drafts. They are larger than the real file, so it errs on the coarse side.
    double rough_error(Encoding encoding);

    // Throws an Error that gives the least size, and what fills it, if nothing fits.
    Encoded fit(const Encoding& encoding, double first_guess);

private:
    size_t counted_size(ByteView file) const;
    size_t quick_size(double error, Encoding encoding);
    std::optional<double> search(const std::function<size_t(double)>& size_at, size_t fixed_bytes, double first_guess,
                                 double closeness, int most_tries) const;

    ProductionEncoder& encoder_;
    const PackOptions& options_;
    ErrorRange range_;
    size_t image_bytes_ = 0;
};

}  // namespace packer
