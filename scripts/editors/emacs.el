;;; corolint for Emacs with lsp-mode. Paste this into init.el.  -*- lexical-binding: t -*-
(add-to-list 'auto-mode-alist '("\\.sc\\'" . c-mode) t)
(with-eval-after-load 'lsp-mode
  (add-to-list 'lsp-language-id-configuration '("\\.sc\\'" . "safec"))
  (lsp-register-client
   (make-lsp-client :server-id 'corolint
                    :new-connection (lsp-stdio-connection '("corolint" "lsp"))
                    :activation-fn (lsp-activate-on "c" "cpp" "safec")
                    :add-on? t)))
