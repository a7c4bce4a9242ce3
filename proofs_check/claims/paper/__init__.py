"""The paper's claims, in the order in which the audit reports them."""

from firproof.proofs_check.claims.paper import lemma_2, losses

CLAIMS = (
    losses.LEMMA_1,
    losses.HESSIAN,
    losses.EQ_8,
    lemma_2.FOOTNOTE_3,
    lemma_2.LEMMA_2A,
    lemma_2.LEMMA_2B,
    lemma_2.LEMMA_2C,
    lemma_2.EQ_15,
)
