# Rules that hold whichever cloud a folder is for. Each provider's own come first.

provider "neutral" {}

# These keep their result until an argument changes. A name that holds one changes with it.
resource "random_id" "random_pet" "random_string" "random_password" "random_uuid" "random_bytes" {
  replaced_by = ["*"]
  attributes {
    result  = self.name
    hex     = substr(md5(id), 0, 8)
    b64_url = substr(md5(id), 0, 8)
  }
}

resource "random_integer" {
  replaced_by = ["*"]
  stand_ins {
    result = self.min + parseint(substr(md5(id), 0, 8), 16) % (self.max - self.min + 1)
  }
}

resource "random_shuffle" {
  replaced_by = ["*"]
  stand_ins {
    result = slice(self.input, 0, coalesce(self.result_count, length(self.input)))
  }
}

resource "null_resource" {
  replaced_by = ["triggers"]
}

resource "time_static" "time_offset" "time_rotating" {
  replaced_by = ["triggers"]
  stand_ins {
    rfc3339 = timestamp()
  }
}

resource "terraform_data" {
  replaced_by = ["triggers_replace"]
  attributes {
    output = self.input
  }
}

stand_in {
  name  = "^(create|enabled?)$|^create_|_enabled$|^enable_"
  value = true
}

# These three agree with each other, and leave room to double.
stand_in {
  name  = "(^|_)min(imum)?(_(size|capacity|count|instances|nodes|servers|value))?$"
  value = 2
}

stand_in {
  name  = "(^|_)max(imum)?(_(size|capacity|count|instances|nodes|servers|value))?$"
  value = 6
}

stand_in {
  name  = "(^|_)desired(_(size|capacity|count|instances|nodes|servers))?$|_count$|^(num|number_of)_"
  value = 3
}

stand_in {
  name  = "(^|_)port$"
  value = 80
}

stand_in {
  name  = "cidrs$|cidr_blocks$"
  value = ["10.0.0.0/20", "10.0.16.0/20", "10.0.32.0/20"]
}

stand_in {
  name  = "cidr(_block)?$"
  value = "10.0.0.0/16"
}

stand_in {
  name  = "(^|_)tags$"
  value = {}
}

stand_in {
  name  = "(^|_)(ids|arns|names|groups)$"
  value = ["${label}-1"]
}
