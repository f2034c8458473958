"""The register of markers, coupons and cash, and the desks that work from it."""
